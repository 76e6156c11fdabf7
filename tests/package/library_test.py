"""Another CMake project builds consumer/ on Busbar::client, and runs it."""

from support import BUILD, SOURCE, TestCase, run

# The server's and the programs' dependencies, which a user of the library need not have.
FORBIDDEN = "SQLite3 SQLiteCpp CLI11 nlohmann_json spdlog tomlplusplus zstd GTest"


class Library(TestCase):
    def build_and_run(self, *flags):
        build = self.folder / "build"
        forbid = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in FORBIDDEN.split()]
        run(
            "cmake",
            "-GNinja",
            "-S",
            SOURCE / "tests/package/consumer",
            "-B",
            build,
            *forbid,
            *flags,
        )
        run("cmake", "--build", build)
        server = self.serve("--frozen")
        self.assertEqual(run(build / "consumer", server.port), "12.500 at 2 9 0\n")
        self.assertEqual(server.command("audit")["energy"]["stored"], "12.500")

    def test_find_package(self):
        prefix = self.folder / "prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix, "--component", "library")
        headers = prefix / "include/busbar"
        self.assertCountEqual(
            [str(path.relative_to(headers)) for path in (prefix / "include").rglob("*.*")],
            [
                *("client.hpp", "connection.hpp", "mirror.hpp", "requests.hpp"),
                *("amount.hpp", "block.hpp", "error.hpp", "position.hpp", "wire.hpp"),
                *("v1/protocol.pb.h", "v1/world.pb.h"),
            ],
        )
        self.build_and_run(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_fetch_content(self):
        # One unit for each library takes a fraction of the time.
        unity = ("-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
        self.build_and_run(f"-DBUSBAR_CHECKOUT={SOURCE}", *unity)
