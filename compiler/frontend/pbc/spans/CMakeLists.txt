pwc_library(pwc_pbc_spans
  SOURCES
    arrays.cpp
    comprehension.cpp
    item_ranges.cpp
    item_terms.cpp
    item_witness.cpp
    loops.cpp
    part.cpp
    progression.cpp
    scope.cpp
    symbolic_loop.cpp
    variables.cpp
    while_loops.cpp
  USES pwc_ir pwc_pbc_partial pwc_pbc_ruby pwc_pbc_syntax)

# The headers that show the parts of an array compile only with this.
target_compile_definitions(pwc_pbc_spans PRIVATE PWC_INSIDE_SPANS)
