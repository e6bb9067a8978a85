# frozen_string_literal: true

source "https://rubygems.org"

gemspec

# RuboCop and RBS are used from outside the bundle, so that building and testing need only gems that come with Ruby.
gem "minitest", ">= 5.15"
gem "rake", ">= 13.0"
