pwc_library(pwc_graph
  SOURCES
    dot.cpp
    focus.cpp
    graph.cpp
    html.cpp
    job_graph.cpp
    mermaid.cpp
  USES pwc_inspect pwc_plan_search)

pwc_bundle(pwc_graph graph_page page/main.ts)
pwc_embed(pwc_graph page_html page/page.html)
