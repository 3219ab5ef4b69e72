# gcc would pack a board's two halves into one vector, and then wait to get them back.
foreach(isa ${FF_ISAS})
  target_compile_options(ff_search_${isa} PRIVATE -fno-tree-slp-vectorize)
endforeach()
