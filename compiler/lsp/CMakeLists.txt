pwc_library(pwc_lsp
  SOURCES
    actions.cpp
    analysis.cpp
    client.cpp
    completion.cpp
    documents.cpp
    findings.cpp
    framing.cpp
    hidden_values.cpp
    hover.cpp
    inbox.cpp
    names.cpp
    navigation.cpp
    next_runs.cpp
    products.cpp
    protocol.cpp
    rename.cpp
    rename_product.cpp
    roots.cpp
    server.cpp
    uris.cpp
    workspace.cpp
  USES pwc_driver pwc_inspect)
target_compile_definitions(pwc_lsp PRIVATE PWC_VERSION="${PROJECT_VERSION}")
