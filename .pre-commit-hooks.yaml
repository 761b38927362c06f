# A mistake can lie between two files, or come from deleting one. So the hook checks whole projects
# on every commit, and is given no file names.
- id: pwc
  name: pwc check
  description: Proves that every run of every PBC and Oozie job can start.
  entry: scripts/pre-commit-hook
  language: script
  pass_filenames: false
  always_run: true
  # Otherwise pre-commit would hide the warnings of a check that passes.
  verbose: true
