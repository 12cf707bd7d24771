# shellcheck shell=bash disable=SC2034
licences=COPYING

# Plain HTTP is all that Agones' sidecar and a server's metrics speak.
compile() {
  optimisation=-O0
  with_cmake -DHTTP_ONLY=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
    -D{BUILD_{CURL_EXE,EXAMPLES,LIBCURL_DOCS,MISC_DOCS},ENABLE_CURL_MANUAL,PICKY_COMPILER,USE_{LIBIDN2,NGHTTP2}}=OFF \
    -DCURL_{ENABLE_SSL,ZLIB,BROTLI,ZSTD,USE_LIBPSL,USE_LIBSSH2}=OFF \
    -DCURL_DISABLE_{ALTSVC,AWS,COOKIES,DOH,HSTS,MIME,NETRC,WEBSOCKETS,{DIGEST,KERBEROS,NEGOTIATE}_AUTH,NTLM}=ON
  make_out
  rm -r "$PREFIX/lib/cmake"
  describe libcurl '-lcurl -lws2_32 -liphlpapi -lbcrypt' -DCURL_STATICLIB
}
