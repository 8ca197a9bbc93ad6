"""Values as HTML for notebooks: no script, nothing remote, and tags that still read well with the styles taken out."""
