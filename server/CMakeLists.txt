# In the order of docs/architecture.md: a folder includes only those above it.
busbar_library(topology topology busbar_common absl::flat_hash_map absl::inlined_vector)
busbar_library(flow flow busbar_common)
