# frozen_string_literal: true

about "The whole programs beside 1.5 million live objects."

inside_application
jobs_of "programs"
