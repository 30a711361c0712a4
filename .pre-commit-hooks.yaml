- id: memlint
  name: memlint
  description: Blocks a commit that breaks, bloats or leaks a coding agent's memory.
  entry: memlint --pre-commit
  language: python
  # Without these two, a commit that only deletes a note would not be checked.
  always_run: true
  pass_filenames: false
  # Or warnings would be hidden.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
