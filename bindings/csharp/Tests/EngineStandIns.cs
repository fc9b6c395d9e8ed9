// Just enough of Unity and Godot for the samples to compile. Nothing here runs.
using System;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class TextAsset { public string text => ""; }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public enum EventType { }
    public static class Debug { public static void LogWarning(object message) { } }
    public static class Time { public static double realtimeSinceStartupAsDouble => 0; }
}

namespace Godot
{
    public class Node
    {
        public virtual void _EnterTree() { }
        public virtual void _PhysicsProcess(double delta) { }
        public virtual void _ExitTree() { }
        public void EmitSignal(string signal, params object[] arguments) { }
    }

    public class ExportAttribute : Attribute { }
    public class SignalAttribute : Attribute { }
    public static class Engine { public static int PhysicsTicksPerSecond { get; set; } }
    public static class FileAccess { public static byte[] GetFileAsBytes(string path) => null; }

    public static class GD
    {
        public static uint Randi() => 0;
        public static void PushWarning(string message) { }
    }
}
