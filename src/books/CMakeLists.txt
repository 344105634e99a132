clproof_module(books
  SOURCES book_job.cpp cautions.cpp cells.cpp columns.cpp constants.cpp conventions.cpp fields.cpp
          layouts.cpp plan.cpp row_reader.cpp sample_job.cpp record_layout.cpp valuer.cpp
  USES base io measure pricing runtime)
