# Writes behaviour_revision.c from the contents of FILES, whatever their line ends.
set(hashes "")
foreach(file IN LISTS FILES)
  file(READ ${file} text)
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hash "${text}")
  list(APPEND hashes ${hash})
endforeach()
list(SORT hashes)
string(SHA256 revision "${hashes}")
string(SUBSTRING ${revision} 0 12 revision)
file(WRITE behaviour_revision.c
  "#include \"recording/provenance.h\"\nconst char BEHAVIOUR_REVISION[] = \"${revision}\";\n")
