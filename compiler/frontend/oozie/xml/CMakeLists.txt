pwc_library(pwc_oozie_xml
  SOURCES
    content_model.cpp
    corrections.cpp
    document.cpp
    element.cpp
    malformed.cpp
    omissions.cpp
    parse.cpp
    saved_form.cpp
    schemas.cpp
    sketch.cpp
    validate.cpp
  USES pwc_oozie_rules pwc_oozie_templates static::expat static::pugixml)
