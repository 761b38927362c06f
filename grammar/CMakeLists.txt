# Generated parsers fit only their own series of the ANTLR runtime, so they are made at build time.

find_program(ANTLR_GENERATOR antlr4 REQUIRED)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_LIBRARY libantlr4-runtime.a REQUIRED)

# clang refuses one header of runtime 4.9, which no parser needs. So each parser finds beside it the
# runtime's list of headers without that one.
file(READ ${ANTLR_INCLUDE_DIR}/antlr4-runtime.h antlr_headers)
string(REPLACE "#include \"misc/InterpreterDataReader.h\"" "" antlr_headers "${antlr_headers}")

# pwc_grammar(NAME NAMESPACE ns GRAMMAR file OUTPUTS class...) makes a library of generated classes.
function(pwc_grammar name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;GRAMMAR" "OUTPUTS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(TRANSFORM arg_OUTPUTS PREPEND ${folder}/)
  list(TRANSFORM arg_OUTPUTS APPEND .cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM arg_OUTPUTS APPEND .h OUTPUT_VARIABLE headers)

  file(GENERATE OUTPUT ${folder}/antlr4-runtime.h CONTENT "${antlr_headers}")

  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND ${ANTLR_GENERATOR} -Dlanguage=Cpp -no-listener -no-visitor
            -package ${arg_NAMESPACE} -o ${folder} ${arg_GRAMMAR}
    DEPENDS ${arg_GRAMMAR}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the parser of ${arg_GRAMMAR}"
    VERBATIM)

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${folder} ${ANTLR_INCLUDE_DIR})
  target_link_libraries(${name} PUBLIC ${ANTLR_LIBRARY} Threads::Threads)

  # ANTLR 4.7 writes u8"" literals where the runtime takes std::string.
  target_compile_options(${name} PRIVATE -fno-char8_t -w)
endfunction()

pwc_grammar(pwc_pbc_grammar NAMESPACE pwc_grammar GRAMMAR PbcParser.g4 OUTPUTS PbcParser)
pwc_grammar(pwc_el_grammar NAMESPACE el_grammar GRAMMAR El.g4 OUTPUTS ElLexer ElParser)
