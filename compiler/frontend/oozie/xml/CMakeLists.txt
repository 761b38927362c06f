pwc_library(pwc_oozie_xml
  SOURCES
    content_model.cpp
    element.cpp
    parse.cpp
    schemas.cpp
    validate.cpp
    well_formed.cpp
  USES pwc_diagnostics static::expat static::pugixml)
