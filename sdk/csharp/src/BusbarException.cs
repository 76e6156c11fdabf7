using System;

namespace Busbar
{
    /// <summary>Why a call failed. Later versions may add codes.</summary>
    public enum ErrorCode
    {
        None = 0,
        Invalid = 1,
        NotFound = 2,
        OutsideWorld = 3,
        NotLoaded = 4,
        Occupied = 5,
        TooLarge = 6,
        Damaged = 7,
        Unsupported = 8,

        /// <summary>The world is lost, and can only be disposed of.</summary>
        OutOfMemory = 9,

        /// <summary>A mistake in Busbar itself. The world is lost.</summary>
        InternalError = 10,
    }

    /// <summary>The library refused a call.</summary>
    public sealed class BusbarException : Exception
    {
        internal BusbarException(ErrorCode code, string message) : base(message)
        {
            Code = code;
        }

        public ErrorCode Code { get; }
    }
}
