rules:
  unpinned-uses:
    config:
      policies:
        # The files that users copy follow our releases.
        OWNER/mutant-killer/*: ref-pin
        "*": hash-pin
  # act and actionlint cannot read `$/`, so workflows that used it could not be checked.
  self-repository:
    disable: true
