// Runs console lines from the standard input, and prints their answers. These lines are its own:
//
//     @new [PACK]       starts a world with the pack in that file, or with the built-in one
//     @save FILE        writes the world's snapshot
//     @restore FILE     starts a world from a snapshot
//
// replay.mjs does the same in WebAssembly.

#include <busbar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static busbar_world* world;
static char content[1 << 24];

static void fail(const char* reason) {
  fprintf(stderr, "replay: %s\n", reason);
  exit(EXIT_FAILURE);
}

static void check(busbar_result result) {
  if (result != BUSBAR_OK) fail(busbar_message(world));
}

static size_t read_content(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) fail(path);
  const size_t size = fread(content, 1, sizeof content - 1, file);
  if (!feof(file)) fail(path);
  content[size] = '\0';
  fclose(file);
  return size;
}

static void save(const char* path) {
  const uint8_t* bytes;
  size_t size;
  check(busbar_save_world(world, &bytes, &size));
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) fail(path);
}

static void start_world(void) {
  busbar_destroy(world);
  check(busbar_create(&world));
}

static void perform(const char* line) {
  char path[256];
  if (strcmp(line, "@new") == 0) {
    start_world();
    check(busbar_define_default_pack(world));
  } else if (sscanf(line, "@new %255s", path) == 1) {
    start_world();
    read_content(path);
    check(busbar_define_pack(world, content));
  } else if (sscanf(line, "@save %255s", path) == 1) {
    save(path);
  } else if (sscanf(line, "@restore %255s", path) == 1) {
    start_world();
    check(busbar_restore_world(world, (const uint8_t*)content, read_content(path)));
  } else {
    const char* json = NULL;
    busbar_command(world, line, &json);
    if (json == NULL) fail(busbar_message(world));
    puts(json);
  }
}

int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin) != NULL) {
    line[strcspn(line, "\n")] = '\0';
    perform(line);
  }
  busbar_destroy(world);
  return EXIT_SUCCESS;
}
