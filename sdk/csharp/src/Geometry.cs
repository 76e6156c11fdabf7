using System;

namespace Busbar
{
    /// <summary>The position of a block.</summary>
    public struct Position : IEquatable<Position>
    {
        public int X, Y, Z;

        public Position(int x, int y, int z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static bool operator ==(Position a, Position b) => a.Equals(b);
        public static bool operator !=(Position a, Position b) => !a.Equals(b);

        // With these, a dictionary by position does not box its keys.
        public bool Equals(Position other) => X == other.X && Y == other.Y && Z == other.Z;
        public override bool Equals(object obj) => obj is Position other && Equals(other);
        public override int GetHashCode() => unchecked((X * 73856093 + Y) * 19349663 + Z);

        /// <summary>As a console command takes it, such as "1 64 -3".</summary>
        public override string ToString() => FormattableString.Invariant($"{X} {Y} {Z}");
    }

    /// <summary>Two opposite corners, which both belong to it.</summary>
    public struct Box
    {
        public Position From, To;

        public Box(Position from, Position to)
        {
            From = from;
            To = to;
        }
    }

    /// <summary>The column of the blocks with these X &gt;&gt; 4 and Z &gt;&gt; 4.</summary>
    public struct Chunk
    {
        public int X, Z;

        public Chunk(int x, int z)
        {
            X = x;
            Z = z;
        }
    }
}
