"""The C# package, outside the checkout: in Mono, as Unity runs it, and in .NET, as Godot does."""

import os
import shutil

from packages import VERSION
from support import BUILD, SOURCE, TestCase, run

DOTNET = SOURCE / "build/tools/dotnet/lib/dotnet"
OUTPUT = (
    "Tick 1: the furnace got 60 FE.\nTick 2: the furnace got 30 FE.\nAfter a restore: Shortage.\n"
)
PROJECT = f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Busbar.Simulation" Version="{VERSION}" />
  </ItemGroup>
</Project>
"""


class Package(TestCase):
    def setUp(self):
        super().setUp()
        self.files = self.folder / "package"
        self.game = self.folder / "game"
        self.game.mkdir()
        shutil.unpack_archive(BUILD / f"Busbar.Simulation.{VERSION}.nupkg", self.files, "zip")

    def run_in_mono(self, *sources):
        # Debian has this forwarding assembly only in mono-devel, which needs 140 more packages.
        [facade] = DOTNET.glob("sdk/*/Microsoft/*.Build.Extensions/net461/lib/netstandard.dll")
        shutil.copy(facade, self.game)
        shutil.copy(self.files / "lib/netstandard2.0/Busbar.Simulation.dll", self.game)
        shutil.copy(self.files / "runtimes/linux-x64/native/libbusbar.so", self.game)
        references = "-r:Busbar.Simulation.dll,netstandard.dll"
        run("mcs", "-warnaserror", "-out:game.exe", references, *sources, cwd=self.game)
        return run("mono", self.game / "game.exe")

    def test_the_wrapper_in_mono(self):
        output = self.run_in_mono(*(SOURCE / "sdk/csharp/tests").glob("*.cs"))
        self.assertIn("ok ATickMakesNoGarbage\n", output)

    def test_the_example_in_mono(self):
        self.assertEqual(self.run_in_mono(self.files / "example/Example.cs"), OUTPUT)

    def test_the_example_in_dotnet(self):
        shutil.copy(self.files / "example/Example.cs", self.game)
        (self.game / "game.csproj").write_text(PROJECT)
        # NuGet would take a package of this version from its cache, even if it is an older build.
        environment = os.environ | {"NUGET_PACKAGES": str(self.folder / "cache")}
        flags = ("--disable-build-servers", "--source", BUILD, "--output", self.game / "out")
        run(SOURCE / "scripts/dotnet", "build", self.game, *flags, env=environment)
        self.assertEqual(run(SOURCE / "scripts/dotnet", self.game / "out/game.dll"), OUTPUT)

    def test_it_has_the_library_for_windows(self):
        dll = SOURCE / "build/library/windows/prefix/bin/busbar.dll"
        packed = self.files / "runtimes/win-x64/native/busbar.dll"
        self.assertEqual(packed.read_bytes(), dll.read_bytes())
