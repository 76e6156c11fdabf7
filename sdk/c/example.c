// A game with a generator and two furnaces on one cable. It keeps each machine's energy itself, and
// asks Busbar only how much moves. docs/embedding.md explains each step.
//
//     cc example.c $(pkg-config --cflags --libs busbar) && ./a.out

#include <busbar.h>
#include <stdio.h>
#include <stdlib.h>

enum { UNIT = 1000, MACHINES = 3 };

static busbar_world* world;

static void check(busbar_result result) {
  if (result == BUSBAR_OK) return;
  fprintf(stderr, "busbar: %s\n", busbar_message(world));
  exit(EXIT_FAILURE);
}

static int32_t define_type(const char* name, int32_t use, int32_t resource, int64_t rate) {
  const busbar_port port = {.use = use, .resource = resource, .rate = rate};
  int32_t type;
  check(busbar_define_type(world, name, &port, 1, NULL, &type));
  return type;
}

// The cable runs along x, and a machine stands on every second block of it.
static busbar_position place_of(int machine) { return (busbar_position){2 * machine, 1, 0}; }

static void build(void) {
  int32_t energy;
  check(busbar_define_resource(world, "energy", "FE", &energy));
  const int32_t cable = define_type("cable", BUSBAR_CONDUCTS, energy, 1000 * UNIT);
  const int32_t generator = define_type("generator", BUSBAR_PRODUCES, energy, 0);
  const int32_t furnace = define_type("furnace", BUSBAR_CONSUMES, energy, 0);

  for (int x = 0; x < 2 * MACHINES; ++x) {
    const busbar_placement placement = {.position = {x, 0, 0}, .block = {.type = cable}};
    check(busbar_place(world, &placement, 1));
  }
  for (int i = 0; i < MACHINES; ++i) {
    const busbar_placement placement = {place_of(i), {.type = i == 0 ? generator : furnace}};
    check(busbar_place(world, &placement, 1));
  }
}

// What each machine moves in a tick, as Busbar last told.
static int64_t flow_of[MACHINES];

// The generator offers that much, and the furnaces ask for 40 and 80.
static void tick(int64_t offer) {
  const busbar_input inputs[MACHINES] = {{place_of(0), BUSBAR_PACE, offer},
                                         {place_of(1), BUSBAR_PACE, 40 * UNIT},
                                         {place_of(2), BUSBAR_PACE, 80 * UNIT}};
  check(busbar_drive(world, inputs, MACHINES, NULL));
  check(busbar_step(world, 1));

  const busbar_flow* flows;
  size_t count;
  check(busbar_changed_flows(world, &flows, &count));
  for (size_t i = 0; i < count; ++i) flow_of[flows[i].position.x / 2] = flows[i].amount;
  printf("the generator gave %d, and the furnaces took %d and %d\n", (int)(flow_of[0] / UNIT),
         (int)(-flow_of[1] / UNIT), (int)(-flow_of[2] / UNIT));
}

// A game would write the bytes into its own save, and read them at its next start.
static void save_and_load(void) {
  const uint8_t* bytes;
  size_t size;
  check(busbar_save_world(world, &bytes, &size));

  busbar_world* const saved = world;
  check(busbar_create(&world));
  check(busbar_restore_world(world, bytes, size));
  busbar_destroy(saved);
}

int main(void) {
  check(busbar_create(&world));
  build();
  tick(200 * UNIT);
  save_and_load();
  tick(60 * UNIT);

  busbar_explanation explanation = {.struct_size = sizeof explanation};
  const busbar_position furnace = place_of(1);
  const char* text;
  check(busbar_why(world, furnace.x, furnace.y, furnace.z, &explanation, &text));
  puts(text);

  busbar_destroy(world);
  return EXIT_SUCCESS;
}
