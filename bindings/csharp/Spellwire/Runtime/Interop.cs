using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Spellwire
{
    /// <summary>A call that Spellwire refused. That the rules refuse an ability or an effect is no exception.</summary>
    public class SpellwireException : Exception
    {
        internal SpellwireException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }

    internal static unsafe class Interop
    {
        // Counts over all threads, so that a call which went well need not look at its own.
        private static int thrownInCallbacks;

        static Interop()
        {
            if (Native.sw_version() < Native.SW_VERSION)
                throw new NotSupportedException($"The native library has version {Native.sw_version()}, and {Native.SW_VERSION} is needed.");
        }

        /// <summary>Where this thread's calls write their failures.</summary>
        public static SwError* Error => Scratchpad.OfThread.Error;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Check(this Status status)
        {
            if (status != Status.Ok || thrownInCallbacks != 0) Throw(status);
        }

        private static void Throw(Status status)
        {
            var pad = Scratchpad.OfThread;
            if (pad.Thrown is { } thrown && pad.CallbackDepth <= pad.ThrownAtDepth)
            {
                pad.Thrown = null;
                Interlocked.Decrement(ref thrownInCallbacks);
                thrown.Throw();
            }
            if (status != Status.Ok) throw new SpellwireException(status, Read((byte*)pad.Error->message));
        }

        /// <summary>An exception must not cross native frames, so it waits for the call that led to the callback.</summary>
        public static void Postpone(Exception exception)
        {
            var pad = Scratchpad.OfThread;
            if (pad.Thrown != null) return;
            (pad.Thrown, pad.ThrownAtDepth) = (ExceptionDispatchInfo.Capture(exception), pad.CallbackDepth - 1);
            Interlocked.Increment(ref thrownInCallbacks);
        }

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static uint Bit(bool truth) => truth ? 1u : 0u;

        public static nuint Size<T>() where T : unmanaged => (nuint)sizeof(T);

        public static T* Alive<T>(T* handle, string owner) where T : unmanaged => handle != null ? handle : throw new ObjectDisposedException(owner);

        public delegate Status Answer(SwBuffer* buffer);

        /// <summary>For what is not asked on every frame.</summary>
        public static T[] ToArray<T>(Answer answer) where T : unmanaged =>
            new Reused<T>(256).Fill(null, 0, (_, _, buffer) => answer(buffer)).ToArray();

        public static string ToText(Answer answer) => Encoding.UTF8.GetString(ToArray<byte>(answer));
    }

    /// <summary>An array that the library fills again and again, and that grows as needed.</summary>
    internal sealed unsafe class Reused<T> where T : unmanaged
    {
        private T[] items;

        public Reused(int capacity = 0) => items = capacity == 0 ? Array.Empty<T>() : new T[capacity];

        /// <summary>It has arguments so that it need capture nothing, which would be garbage.</summary>
        public delegate Status Question(void* handle, ulong argument, SwBuffer* buffer);

        public ReadOnlySpan<T> Fill(void* handle, ulong argument, Question ask)
        {
            while (true)
            {
                fixed (T* first = items)
                {
                    var buffer = new SwBuffer { items = first, item_size = (nuint)sizeof(T), capacity = (nuint)items.Length };
                    var status = ask(handle, argument, &buffer);
                    if (status != Status.ShortBuffer)
                    {
                        status.Check();
                        return items.AsSpan(0, (int)buffer.count);
                    }
                    items = new T[Math.Max(16, checked((int)(buffer.count + buffer.count / 2)))];
                }
            }
        }
    }

    /// <summary>One thread's native memory for errors and arguments.</summary>
    internal sealed unsafe class Scratchpad
    {
        public const int Capacity = 8192;
        [ThreadStatic] private static Scratchpad ofThread;

        public readonly SwError* Error = (SwError*)Marshal.AllocHGlobal(sizeof(SwError));
        public readonly byte* Block = (byte*)Marshal.AllocHGlobal(Capacity);
        public readonly Stack<IntPtr> Overflow = new Stack<IntPtr>();
        public int Used, CallbackDepth, ThrownAtDepth;
        public ExceptionDispatchInfo Thrown;

        ~Scratchpad()
        {
            Marshal.FreeHGlobal((IntPtr)Error);
            Marshal.FreeHGlobal((IntPtr)Block);
        }

        public static Scratchpad OfThread => ofThread ??= new Scratchpad();
    }

    /// <summary>Native copies of one call's arguments, which last until it is disposed.</summary>
    internal readonly unsafe ref struct Arguments
    {
        private readonly Scratchpad pad;
        private readonly int used, overflow;

        private Arguments(Scratchpad pad) => (this.pad, used, overflow) = (pad, pad.Used, pad.Overflow.Count);

        public static Arguments Open() => new Arguments(Scratchpad.OfThread);

        public void Dispose()
        {
            pad.Used = used;
            while (pad.Overflow.Count > overflow) Marshal.FreeHGlobal(pad.Overflow.Pop());
        }

        public T* Reserve<T>(int count) where T : unmanaged
        {
            var size = checked(count * sizeof(T) + 7) & ~7;
            if (size <= Scratchpad.Capacity - pad.Used) return (T*)(pad.Block + (pad.Used += size) - size);
            pad.Overflow.Push(Marshal.AllocHGlobal(size));
            return (T*)pad.Overflow.Peek();
        }

        public T* One<T>(T value) where T : unmanaged
        {
            var place = Reserve<T>(1);
            *place = value;
            return place;
        }

        public T* Optional<T>(T? value) where T : unmanaged => value is { } given ? One(given) : null;

        public T* Many<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            var first = Reserve<T>(values.Length);
            values.CopyTo(new Span<T>(first, values.Length));
            return first;
        }

        public byte* Text(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new SpellwireException(Status.Invalid, "a text has a zero character in it");
            var length = Encoding.UTF8.GetByteCount(text);
            var first = Reserve<byte>(length + 1);
            first[Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(first, length))] = 0;
            return first;
        }
    }
}
