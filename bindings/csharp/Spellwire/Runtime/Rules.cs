using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static Spellwire.Interop;

namespace Spellwire
{
    /// <summary>A checked, compiled ruleset. Threads may share it. Worlds keep what they need of it, so it can be disposed before them.</summary>
    /// <remarks>Look names up once, and keep the ids. An unknown name throws, and the message suggests the nearest.</remarks>
    public sealed unsafe class Rules : IDisposable
    {
        private SwRules* handle;
        private readonly SwRulesInfo info;
        private readonly bool isLent;

        internal Rules(SwRules* handle, IReadOnlyList<Diagnostic> warnings, bool isLent = false)
        {
            SwRulesInfo info;
            this.handle = handle;
            Native.sw_rules_info(handle, &info, Size<SwRulesInfo>(), Error).Check();
            (this.info, Warnings, this.isLent) = (info, warnings, isLent);
        }

        internal SwRules* Handle => Alive(handle, nameof(Rules));

        /// <summary>Compiles one text of TOML.</summary>
        /// <exception cref="RulesException">It has mistakes.</exception>
        public static Rules Parse(string toml)
        {
            using var loader = new RulesLoader();
            return loader.AddFile("rules.toml", toml).Build();
        }

        /// <summary>Compiles a TOML file, or a folder of them, from the disk.</summary>
        /// <exception cref="RulesException">It has mistakes, or cannot be read.</exception>
        public static Rules Load(string path)
        {
            using var loader = new RulesLoader();
            return loader.Load(path);
        }

        /// <summary>The likely slips that loading found.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }
        /// <summary>Steps in a second.</summary>
        public int TickRate => (int)info.tick_rate;
        /// <summary>Equal for rulesets that say the same.</summary>
        public ulong Hash => info.hash;
        /// <summary>Whether they have <c>[movement]</c>, so that actors walk.</summary>
        public bool HasMovement => info.has_movement != 0;

        /// <summary>The attribute with this name.</summary>
        public AttributeId Attribute(string name) => (AttributeId)Find(SwKind.Attribute, name);
        /// <summary>The effect with this name.</summary>
        public EffectId Effect(string name) => (EffectId)Find(SwKind.Effect, name);
        /// <summary>The ability with this name.</summary>
        public AbilityId Ability(string name) => (AbilityId)Find(SwKind.Ability, name);
        /// <summary>The tag, cue or gameplay event with this name.</summary>
        public TagId Tag(string name) => (TagId)Find(SwKind.Tag, name);
        /// <summary>The archetype with this name.</summary>
        public ArchetypeId Archetype(string name) => (ArchetypeId)Find(SwKind.Archetype, name);
        /// <summary>The phase with this name.</summary>
        public PhaseId Phase(string name) => (PhaseId)Find(SwKind.Phase, name);
        /// <summary>The context field with this name.</summary>
        public FieldId Field(string name) => (FieldId)Find(SwKind.Field, name);
        /// <summary>The kind of shot with this name.</summary>
        public ShotKind Shot(string name) => (ShotKind)Find(SwKind.Shot, name);

        /// <summary>Every attribute.</summary>
        public AttributeId[] Attributes() => All<AttributeId>(SwKind.Attribute);
        /// <summary>Every effect.</summary>
        public EffectId[] Effects() => All<EffectId>(SwKind.Effect);
        /// <summary>Every ability.</summary>
        public AbilityId[] Abilities() => All<AbilityId>(SwKind.Ability);
        /// <summary>Every tag.</summary>
        public TagId[] Tags() => All<TagId>(SwKind.Tag);
        /// <summary>Every archetype.</summary>
        public ArchetypeId[] Archetypes() => All<ArchetypeId>(SwKind.Archetype);
        /// <summary>Every phase in order, with <c>Abort</c> last.</summary>
        public PhaseId[] Phases() => All<PhaseId>(SwKind.Phase);

        /// <summary>The name of an id, as a new string.</summary>
        public string Name(Id id) => ToText(buffer => Native.sw_rules_name(Handle, id.Bits, buffer, Error));

        /// <summary>A value of a definition's <c>display</c> table, or an empty string. Dots in the key lead into tables and lists.</summary>
        public string Display(Id id, string key)
        {
            using var arguments = Arguments.Open();
            var text = arguments.Text(key);
            return ToText(buffer => Native.sw_rules_display(Handle, id.Bits, text, buffer, Error));
        }

        /// <summary>Whether a tag is the ancestor, or lies below it.</summary>
        public bool Matches(TagId tag, TagId ancestor)
        {
            uint matches;
            Native.sw_rules_tag_matches(Handle, tag.Bits, ancestor.Bits, &matches, Error).Check();
            return matches != 0;
        }

        /// <summary>Frees the rules. Those that <see cref="World.Rules"/> lends go with their world instead.</summary>
        public void Dispose()
        {
            if (!isLent) Free();
        }

        internal void Free()
        {
            fixed (SwRules** place = &handle) Native.sw_rules_destroy(place, Error).Check();
        }

        private T[] All<T>(SwKind kind) where T : unmanaged => ToArray<T>(buffer => Native.sw_rules_all(Handle, (uint)kind, buffer, Error));

        private Id Find(SwKind kind, string name)
        {
            using var arguments = Arguments.Open();
            ulong id;
            Native.sw_rules_find(Handle, (uint)kind, arguments.Text(name), &id, Error).Check();
            return new Id(id);
        }
    }

    /// <summary>Gathers files from memory and the game's extensions, and compiles them.</summary>
    public sealed unsafe class RulesLoader : IDisposable
    {
        private SwLoader* handle;

        /// <summary>An empty loader.</summary>
        public RulesLoader()
        {
            fixed (SwLoader** place = &handle) Native.sw_loader_create(place, Error).Check();
        }

        private SwLoader* Handle => Alive(handle, nameof(RulesLoader));

        /// <summary>Adds rules, or a table that they import, under a path such as <c>rules/mage.toml</c>.</summary>
        public RulesLoader AddFile(string name, ReadOnlySpan<byte> content)
        {
            using var arguments = Arguments.Open();
            fixed (byte* first = content) Native.sw_loader_add_file(Handle, arguments.Text(name), first, (nuint)content.Length, Error).Check();
            return this;
        }

        /// <inheritdoc cref="AddFile(string, ReadOnlySpan{byte})"/>
        public RulesLoader AddFile(string name, string text) => AddFile(name, Encoding.UTF8.GetBytes(text));

        /// <summary>Adds a formula function. A live formula calls it again only when the formula's own inputs change.</summary>
        public RulesLoader AddFunction(string name, int arity, RuleFunction function) => Add(SwExtensionKind.Function, name, arity, function);

        /// <summary>Adds a step, which runs on the server alone.</summary>
        public RulesLoader AddStep(string name, RuleStep step) => Add(SwExtensionKind.Step, name, 0, call => { step(call); return 0; });

        /// <summary>Adds a target check, which runs on the server alone.</summary>
        public RulesLoader AddTargetCheck(string name, TargetCheck check) => Add(SwExtensionKind.TargetCheck, name, 0, call => Bit(check(call)));

        /// <summary>Compiles the files that were added, starting from a file or a folder among them, or else from every <c>.toml</c> file.</summary>
        /// <exception cref="RulesException">They have mistakes.</exception>
        public Rules Build(string root = null) => Compile(root, fromDisk: false);

        /// <summary>Compiles a file or a folder on the disk, with this loader's extensions.</summary>
        /// <exception cref="RulesException">It has mistakes, or cannot be read.</exception>
        public Rules Load(string path) => Compile(path, fromDisk: true);

        /// <summary>Frees the loader. The rules that it made live on.</summary>
        public void Dispose()
        {
            fixed (SwLoader** place = &handle) Native.sw_loader_destroy(place, Error).Check();
        }

        private RulesLoader Add(SwExtensionKind kind, string name, int arity, RuleFunction function)
        {
            Callbacks.Add(Handle, kind, name, arity, function ?? throw new ArgumentNullException(nameof(function)));
            return this;
        }

        private Rules Compile(string path, bool fromDisk)
        {
            using var arguments = Arguments.Open();
            SwRules* rules;
            var status = fromDisk ? Native.sw_loader_load(Handle, arguments.Text(path), &rules, Error) : Native.sw_loader_build(Handle, arguments.Text(path), &rules, Error);
            if (status != Status.BadRules) status.Check();
            var diagnostics = Array.ConvertAll(ToArray<SwDiagnostic>(buffer => Native.sw_loader_diagnostics(Handle, buffer, Error)), raw => new Diagnostic(raw));
            return status == Status.Ok ? new Rules(rules, diagnostics) : throw new RulesException(diagnostics);
        }
    }

    /// <summary>An error or a warning about rules.</summary>
    public sealed class Diagnostic
    {
        private readonly string text;

        internal unsafe Diagnostic(SwDiagnostic raw)
        {
            (File, Message, Hint, text) = (Read(raw.file), Read(raw.message), Read(raw.hint), Read(raw.text));
            (Line, Column, IsError) = ((int)raw.line, (int)raw.column, raw.is_error != 0);
        }

        /// <summary>The name of the file.</summary>
        public string File { get; }
        /// <summary>What is wrong, in one line.</summary>
        public string Message { get; }
        /// <summary>The likely fix; it may be empty.</summary>
        public string Hint { get; }
        /// <summary>The line, from 1; or 0 if the whole file is meant.</summary>
        public int Line { get; }
        /// <summary>The column in characters, from 1; or 0.</summary>
        public int Column { get; }
        /// <summary>False for a warning.</summary>
        public bool IsError { get; }

        /// <summary>All of it as a compiler prints it, with the user's line and a mark under the word.</summary>
        public override string ToString() => text;
    }

    /// <summary>Rules did not load. The message shows every mistake.</summary>
    public sealed class RulesException : SpellwireException
    {
        internal RulesException(IReadOnlyList<Diagnostic> all) : base(Status.BadRules, string.Join("\n", all.Select(it => it.ToString()))) => Diagnostics = all;

        /// <summary>The errors, and then the warnings.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }
}
