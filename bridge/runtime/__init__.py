"""The private environment that holds the libraries."""
