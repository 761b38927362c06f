pwc_library(pwc_options
  SOURCES
    store_choice.cpp
  USES pwc_plan pwc_store pwc_terminal CLI11::CLI11)
