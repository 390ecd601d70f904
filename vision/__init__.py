"""Photos and cameras in, tables out."""
