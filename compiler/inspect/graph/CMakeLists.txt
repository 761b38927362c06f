pwc_library(pwc_graph
  SOURCES
    dot.cpp
    focus.cpp
    graph.cpp
    html.cpp
    job_graph.cpp
    mermaid.cpp
  USES pwc_inspect pwc_plan_search)

# The page lays graphs out with dagre, and so carries it and its licence.
find_file(DAGRE_SCRIPT dagre.min.js PATHS /usr/share/nodejs/dagre/dist REQUIRED)
find_file(DAGRE_LICENCE NAMES copyright LICENSE PATHS /usr/share/doc/node-dagre-layout
          NO_DEFAULT_PATH REQUIRED)

pwc_embed(pwc_graph dagre_licence ${DAGRE_LICENCE})
pwc_embed(pwc_graph dagre_script ${DAGRE_SCRIPT})
pwc_embed(pwc_graph page_drawing page/drawing.js)
pwc_embed(pwc_graph page_html page/page.html)
pwc_embed(pwc_graph page_model page/model.js)
pwc_embed(pwc_graph page_panels page/panels.js)
pwc_embed(pwc_graph page_style page/page.css)
