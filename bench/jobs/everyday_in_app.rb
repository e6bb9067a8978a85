# frozen_string_literal: true

about "The everyday lines beside 1.5 million live objects, as in a Rails application."

inside_application
jobs_of "everyday"
