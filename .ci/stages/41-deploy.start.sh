# shellcheck shell=bash
# With what deploy/package would install, since apt runs once at a time.
install_missing "${BUILD_PACKAGES[@]}" dpkg-dev file systemd python3-yaml
in_background deploy/package
