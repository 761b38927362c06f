// Stand-ins for parts of the static libraries that nothing here uses, but that the linker would
// take because the libraries mention them. They come to a fifth of the size that pwc-run may have.

// Each reports success, or nothing to do. Were the real one linked after all, it would prevail.
#define PWC_LEAVE_OUT(name, symbol)  \
  extern "C" int name() asm(symbol); \
  [[gnu::weak]] int name() {         \
    return 0;                        \
  }

// SQLite registers its text and spatial indexes with each connection.
PWC_LEAVE_OUT(no_fts3, "sqlite3Fts3Init")
PWC_LEAVE_OUT(no_fts5, "sqlite3Fts5Init")
PWC_LEAVE_OUT(no_rtree, "sqlite3RtreeInit")

// PCRE2 calls these only for a pattern that was compiled to machine code.
PWC_LEAVE_OUT(no_jit_check, "_pcre2_jit_check_exec_8")
PWC_LEAVE_OUT(no_jit_free, "_pcre2_jit_free_8")
PWC_LEAVE_OUT(no_jit_match, "pcre2_jit_match_8")
