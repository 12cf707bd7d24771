# shellcheck shell=bash disable=SC2034
suite=bookworm # whose Meson can build it
needs=pcre2
licences=COPYING

# GLib asks gettext to translate its messages. Earshot's are in English, and so GLib's stay.
leave_untranslated() {
  cat >libintl.h <<'END'
#define gettext(text) ((char *)(text))
#define dgettext(domain, text) gettext(text)
#define dcgettext(domain, text, category) gettext(text)
#define ngettext(one, many, count) gettext((count) == 1 ? (one) : (many))
#define dngettext(domain, one, many, count) ngettext(one, many, count)
#define LC_MESSAGES LC_ALL
#define textdomain(domain) "messages"
#define bindtextdomain(domain, folder)
END
  extra_flags=-I$PWD
  sed -i "/^libintl = dependency/,/HAVE_BIND_TEXTDOMAIN_CODESET/d" meson.build
}

# Only libglib itself, without GObject, GIO and what they need.
compile() {
  optimisation=-O1
  leave_untranslated
  sed -i -E "/^lib(ffi|z)_dep/d; /^subdir\('gobject'\)/,/^subdir\('tools'\)/d; /^subdir\('docs/d" meson.build
  with_meson -Dtests=false -Dnls=disabled -Dglib_debug=disabled
  make_out glib/libglib-2.0.a
  install -D -t "$PREFIX/lib" out/glib/libglib-2.0.a
  headers . glib/glib.h out/glib/glibconfig.h
  headers glib glib/*.h out/glib/*.h
  headers glib/deprecated glib/deprecated/*.h
  describe glib-2.0 '-lglib-2.0 -lpcre2-8 -lws2_32 -lole32 -lwinmm -lshlwapi -luuid'
}
