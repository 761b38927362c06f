# One batch, so that ANTLR's headers are compiled once.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

pwc_library(pwc_pbc_syntax
  SOURCES
    bad_bytes.cpp
    brackets.cpp
    builder.cpp
    builder_compounds.cpp
    builder_operators.cpp
    builder_terms.cpp
    characters.cpp
    children.cpp
    code.cpp
    cursor.cpp
    erb.cpp
    escapes.cpp
    layout.cpp
    lexer.cpp
    lexer_brackets.cpp
    lexer_definitions.cpp
    lexer_heredocs.cpp
    lexer_literals.cpp
    lexer_operators.cpp
    lexer_words.cpp
    mistake.cpp
    nesting.cpp
    numbers.cpp
    parse.cpp
    repair.cpp
    repair_closers.cpp
    repair_literals.cpp
    repair_openers.cpp
    scopes.cpp
    sketch.cpp
    unexpected.cpp
  USES pwc_diagnostics pwc_pbc_rules pwc_source pwc_support static::utf8proc)

target_link_libraries(pwc_pbc_syntax PRIVATE pwc_pbc_grammar)
