# Writes OUTPUT, which holds the text of each of FILES as the table of exchange/sources.h.
set(code "#include \"exchange/sources.h\"\n\nconst ff_source_file ff_source_files[] = {\n")
foreach(path ${FILES})
  file(READ ${path} text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND code "{\"${path}\",\n\"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}{0}};\n")
