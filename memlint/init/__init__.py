"""`--init`: the hooks and CI jobs that a repository lacks, as part of a patch."""
