# frozen_string_literal: true

# Serves the search of ../semantic_search.rb from the safetensors file that SEARCH_INDEX names.
#
#   SEARCH_INDEX=documents.safetensors puma -I lib -C examples/search_server/puma.rb

require_relative "../semantic_search"

run SemanticSearch.new(ENV.fetch("SEARCH_INDEX"))
