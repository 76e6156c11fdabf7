busbar_library(client client busbar_common)
target_link_libraries(busbar_client PRIVATE absl::flat_hash_map Boost::headers Threads::Threads)
