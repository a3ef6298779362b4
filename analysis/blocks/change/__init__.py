"""Change since an earlier survey: a pre-test and a post-test, or two waves."""
