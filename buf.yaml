version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  ignore_only:
    # A mirror's wire numbers are PyTorch's, so its zero is real and its numbers may repeat.
    ENUM_ZERO_VALUE_SUFFIX: [proto/torchenum/mirror]
    ENUM_NO_ALLOW_ALIAS: [proto/torchenum/mirror]
breaking:
  use: [FILE]
