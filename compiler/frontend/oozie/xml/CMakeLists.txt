pwc_library(pwc_oozie_xml
  SOURCES
    content_model.cpp
    document.cpp
    element.cpp
    parse.cpp
    root_name.cpp
    schemas.cpp
    sketch.cpp
    validate.cpp
  USES pwc_oozie_rules static::expat static::pugixml)
