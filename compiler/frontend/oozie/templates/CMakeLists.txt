pwc_library(pwc_oozie_templates
  SOURCES
    filled_text.cpp
    maven_filter.cpp
    maven_module.cpp
    maven_resources.cpp
    templates.cpp
    tokens.cpp
  USES pwc_project pwc_secrets static::pugixml)
