- id: leadline-scan
  name: Retired models and impossible output caps
  description: Fails on a model that has retired or is about to, and on an output cap above a model's limit.
  entry: leadline scan --check
  language: python
  # The whole project is scanned, since a model is often named in one file and called in another.
  pass_filenames: false
  always_run: true
