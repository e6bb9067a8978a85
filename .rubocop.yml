AllCops:
  TargetRubyVersion: 3.1
  NewCops: enable
  SuggestExtensions: false
  Exclude:
    - "{pkg,target,tmp,vendor}/**/*"

Style/StringLiterals:
  EnforcedStyle: double_quotes

Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

Layout/LineLength:
  Max: 120

# Arithmetic counts as branching here, and `a + b` is what this library is about.
Metrics/AbcSize:
  Max: 25
  Exclude:
    - "test/**/*"

Metrics/MethodLength:
  Max: 15

# Numo's API has methods with many keywords.
Metrics/ParameterLists:
  CountKeywordArgs: false

# A test class is a list of independent cases.
Metrics/ClassLength:
  Exclude:
    - "test/**/*"

# Mathematics names things `x`, `k` and `n`.
Naming/MethodParameterName:
  MinNameLength: 1

# On an array `x > 0` and `x == 0` have no predicate forms, so the suggested rewrite would break the code.
Style/NumericPredicate:
  Enabled: false
