name: earshot

services:
  match:
    image: earshot
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    environment:
      # EARSHOT_WORLD: /level/keep.json
      EARSHOT_KEY_FILE: /run/secrets/key
      EARSHOT_INSPECTOR: "off"
      EARSHOT_LOG_FORMAT: json
      EARSHOT_DRAIN_SECONDS: "60"
    stop_grace_period: 70s # above the drain
    restart: unless-stopped
    ports:
      - "7460:7460/udp"
      - "127.0.0.1:7460:7460/tcp"
    secrets: [key]
    volumes:
      # - /srv/earshot:/level:ro
      - bakes:/var/cache/earshot
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

secrets:
  key:
    file: secrets/earshot.key

volumes:
  bakes:
