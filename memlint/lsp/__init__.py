"""The language server. It shows the one analysis of an editor's buffers, and only ever offers edits."""
