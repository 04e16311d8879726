package obstacle

// A Code is one kind of obstacle. Its value is its wording: the reason, then any advice.
type Code string

// The block or its module is of a kind that is not rewritten.
const (
	NoModule         Code = "this directory holds no Terraform file: run migrate in a root module"
	IsDataSource     Code = "a data source is simply read again, so its positions do no harm"
	NotRepeated      Code = "it has neither count nor for_each"
	Keyed            Code = "its keys hold no position"
	KeyedByDefault   Code = "only some inputs put a position into its keys: require a name for each element"
	PartlyKeyed      Code = "%s passes it keys that hold positions and %s does not: change the keys where they are made"
	SelfCounted      Code = "its instances depend on themselves"
	NotALength       Code = "its count, %s, is not the length of the collection that it reads"
	CountApart       Code = "its count is given apart from %s, whose elements may then be unknown until apply: take a map, with a fixed name for each element"
	WrongKind        Code = "%s is not the kind of collection that migrate can key"
	BeforeForEach    Code = "the module is written for a Terraform before 0.12.6, which has no for_each: upgrade it first"
	RemovedFunctions Code = "the module calls list() or map(), which no Terraform that has moved blocks accepts: upgrade it first"
	UnitElsewhere    Code = "the code of %s is not in the repository, so it cannot be rewritten from here"
	CallElsewhere    Code = "the code of %s cannot be rewritten from here: %v"
	UnreadFile       Code = "a file of the module cannot be read, and may refer to the block"
	LegacyFile       Code = "%s is in the syntax of Terraform 0.11, which has no for_each: upgrade it first"
	JSONFile         Code = "%s is JSON, which is not rewritten: move the block and what refers to it to a .tf file"
	OverrideFile     Code = "%s is an override file: merge it into the blocks that it overrides first"
	Overridden       Code = "%s in %s names %s and is overridden: merge the override file first"
	TofuTwin         Code = "Terraform reads %s in place of %s, and only one of them can be checked"
	MoveFromKey      Code = "a moved block starts at a key of %s, which may be one of the new ones: delete it once it has been applied"
	Imported         Code = "an import block in %s names an instance of %s by position: apply it, then delete it"
)

// A value is not known.
const (
	Unset            Code = "%s depends on %s, which has no value: give it with --var-file or --var"
	DataSource       Code = "%s depends on %s, which is read at plan time: only --state can say what is deployed"
	DataSourceUnread Code = "%s depends on %s, which is read only during apply or has no result in the state"
	Computed         Code = "%s depends on an attribute of %s, so the keys would be unknown until apply in a new environment: give the elements fixed names in a map"
	Workspace        Code = "%s depends on %s, and all workspaces would get the same moves"
	NotEvaluated     Code = "%s depends on %s"
	NeedsState       Code = "%v: only --state can say what is deployed"
	NeedsValue       Code = "%v; or give the deployed value of var.%s, and of any list beside it, with --var-file or --var"
	NoSample         Code = "nothing here shows what the elements of %s are like"
	Empty            Code = "%s is empty with these inputs, so no key can be checked: give the deployed values with --var-file or --var, or migrate it once it has elements"
)

// The elements have no key.
const (
	NoKey               Code = "no field of the elements of %s is a likely key: name one or more with --key"
	Nameless            Code = "no field is sure to tell the elements of %s apart: give each a name"
	KeyMissing          Code = "%s is missing"
	KeyNull             Code = "%s is null, which cannot be a key"
	KeyCollection       Code = "%s is a collection, which cannot be a key"
	KeyDocument         Code = "%s is a whole document, which makes no key: give the elements fixed names in a map"
	KeyPositional       Code = "%s is itself made from a position"
	KeyVaries           Code = "the keys of %s would hold %s, which differs between deployments or machines, and all of them share the moves: give the elements fixed names in a map, or name other fields with --key"
	KeyFromCaller       Code = "%s takes ids, which a caller may know only after apply: make it a map, with a fixed name for each element"
	KeyOptional         Code = "the keys of %s would hold an optional field, which an element may leave out: name the fields with --key"
	KeyRepeats          Code = "the elements at %s and %s would both have the key %s"
	KeySensitive        Code = "%s is sensitive, and a key would show it in plans and in the code"
	SensitiveCollection Code = "%s is sensitive, and keys would show it in plans and in the code"
	SensitiveSwitch     Code = "its %s depends on a sensitive value, which for_each does not accept"
)

// The code cannot be rewritten to mean the same.
const (
	PositionFeeds         Code = "%s also feeds %s, which would still change with the position: store that value with each element first"
	SlotsOfData           Code = "the position also feeds %s, and a data source gives %s, so no table of positions would last: work that value out from the element first"
	ElementsPositional    Code = "its elements hold their position, which would still shift"
	ElementPositionFeeds  Code = "the position of each element also feeds %s, which would still shift: store that value with each element first"
	SecondList            Code = "it also reads %s by position, which would still shift: store that value with each element of %s first"
	SecondMap             Code = "%s does not have the keys of %s, so the two line up only by position"
	MixedTypes            Code = "the elements of %s differ in type, so they cannot pass through its on/off condition: give them one type, or put the collection in a local value"
	EachHidden            Code = "a loop in %s names its symbol each, which would hide each.value: rename it"
	OldKeysNeeded         Code = "a reference needs the old keys"
	TriggerByPosition     Code = "replace_triggered_by in %s names an instance of %s by position, and allows no expression there"
	OwnInstances          Code = "%s in %s reads its own block's instances, which is a cycle unless a literal names the one instance: move that provisioner to a terraform_data resource"
	Cycle                 Code = "%s and %s feed each other, which works only while the instance is named by a literal: break that loop first"
	ModuleInstancesDiffer Code = "the rewrite would change the instances of its module"
	BlocksDiffer          Code = "the rewrite would add or remove a block"
	Differs               Code = "the rewrite cannot be shown to keep %s as it is: %v"
	PartDiffers           Code = "its %s would differ"
	EditsOverlap          Code = "its edits would overlap: %v"
	Unparsable            Code = "the rewritten code would not parse"
)

// A deployed object cannot be told by its arguments.
const (
	Unmatched     Code = "nothing tells which element %s stands for: no argument holds its key unchanged, and it is not exactly like any one element"
	CallUnmatched Code = "nothing tells which element %s stands for: %v"
	CallUnplaced  Code = "nothing tells whether %s is still in the configuration"
	OtherElements Code = "the elements of %s are not those of the configuration: check that the inputs belong to this deployment"
	Respelled     Code = "%s may stand for %s in another spelling, or for an element that was removed"
)

// A deployed object would not be kept.
const (
	KeyEdited       Code = "%s was %s and is now %s, and a new key would destroy it: apply that edit first, or undo it until you have migrated"
	SlotMoved       Code = "the element of %s now stands at %s, and its position feeds an argument: undo that edit until you have migrated"
	ReaderShifts    Code = "%s picks %s by position, and that element now stands at %s, so it would get another: correct that reference, or undo the edit until you have migrated"
	MovedInside     Code = "a moved block takes %s into %s, which git does not show as deployed: apply that move first, or use --state"
	TwoKeys         Code = "deployments that disagree cannot share moved blocks: %s is %s with %s and %s with %s"
	TwoPositions    Code = "deployments that disagree cannot share moved blocks: %s is at %s with %s and at %s with %s"
	BeforeMoved     Code = "moved blocks need Terraform 1.1, and required_version is %q"
	Renamed         Code = "%s is deployed and gone from the code, and %s is new: if it is the same block, add a moved block from the one to the other first; if not, delete it in a change of its own"
	NeverOn         Code = "its on/off condition cannot be taken to hold, so the moves for a deployment that has it on cannot be checked"
	SwitchSelects   Code = "%s changes with an on/off condition of the group, so the moves would not serve both a deployment that has it on and one that has it off"
	Ambiguous       Code = "the deployed %s has the arguments of %s and the key %s, so it is not clear which element it is"
	Twins           Code = "the deployed %s and %s both stand for %s, so one would be destroyed"
	MoveChains      Code = "its moves would collide: %s would move to %s, and another move leads on from there"
	MoveFromNewKey  Code = "its moves would collide: %s is one of the new addresses, and a move starts there"
	OldKeyReused    Code = "its moves would collide: %s is one of the new addresses, and holds another element now"
	MoveTargetTaken Code = "its moves would collide: a moved block in %s already leads to %s"
)

// Nothing shows what is deployed.
const (
	Default           Code = "%s rests on a default, of %s, which a deployment may override: give the deployed value with --var-file or --var, use --state, or pass --assume-defaults if no input comes from elsewhere"
	AbsentFile        Code = "its instances depend on finding nothing at %s, where the deployed checkout may have something: pass --assume-defaults if no input comes from elsewhere"
	SetInShell        Code = "TF_VAR_%s is set, and migrate does not read it: give the deployed value with --var"
	FlagsInShell      Code = "%s passes input values, and migrate does not read it: give them with --var-file or --var"
	SharedFlags       Code = "%s comes from the flags, which describe one deployment of several: declare each with its inputs in .tfsteady.hcl"
	UnreadInputs      Code = "%s may be set by %s, which cannot be read: use --state"
	NoState           Code = "nothing says what is deployed there: add --state %s=FILE, or --base for the deployments without a state"
	UnnamedWorkspaces Code = "the module may have more workspaces than the states that were given: add --base for the others, or declare them all in .tfsteady.hcl"
	PickedByFlag      Code = "%s chooses the collection, and --var gives it for one deployment of what may be several: declare each with its inputs in .tfsteady.hcl, even if there is one"
	UnseenStage       Code = "var.%s chooses the collection, and the code has another for %q, which no var file selects: declare each deployment in .tfsteady.hcl, even if there is one"
	OtherStates       Code = "-backend-config chooses the state, so there may be more deployments than the evidence is for%s: declare each in .tfsteady.hcl, even if there is one"
	WhoseState        Code = "%s may be the state of any of %s: name its deployment, as --state NAME=FILE"
	NoObjects         Code = "the state holds no instance of %s, so it cannot say where those of other deployments are: add --base, or give a state that has them"
	ForeignState      Code = "the state holds nothing of this module, so it may be that of another root or workspace"
	LocalStateUnread  Code = "%s may contradict the revision, and cannot be used, since %v: give the state with --state"
	LocalStateOfNone  Code = "%s holds other instances than %s gives any deployment: name its deployment, as --state NAME=FILE"
	LocalStateDiffers Code = "%s holds other instances than %s, and %v"
	Unloadable        Code = "the deployment cannot be read: %v"
	NotInRevision     Code = "%s is not in %s, so git cannot say what is deployed: use --state"
	NotHeld           Code = "its instances depend on %s, which %s does not hold, so git cannot say what is deployed: use --state"
	CallNotHeld       Code = "%s cannot be evaluated, since %v: use --state"
	Stale             Code = "the branch is stale: its collection has changed on %s since the branch left it, so merge or rebase first"
	Merging           Code = "a merge is under way, and its collection differs between the two sides: name the deployed branch with --base"
)

// The module has callers that would get no moves.
const (
	Published         Code = "%s seems to be published, and its callers cannot be seen: each needs moves of its own; if it is applied as it is, declare that in .tfsteady.hcl"
	Released          Code = "%s has no backend, provider or state, and is released as %s, so callers may give %s other values: if it is applied as it is, declare that in .tfsteady.hcl"
	OnlyExamples      Code = "%s is used here only by examples or tests (%s), so its real callers cannot be seen"
	OutsideRepository Code = "%s lies outside this repository, so its other callers cannot be seen"
	MayBeCalled       Code = "%s may also be used by %s, where every instance would be destroyed for want of moves"
	CallerUnread      Code = "%s is also used by %s, which cannot be given moves: %v"
	RootIsCalled      Code = "%s is applied by itself and also used by %s, where its moved blocks would apply too"
	RunInRoot         Code = "the moves belong in the root module that calls this one; run: cd %s && tfsteady migrate %s %s"
	Linked            Code = "%s is shared with %s through a symbolic link, and would change there too"
)

// A limit is reached.
const (
	TooManyCalls   Code = "not every call can be seen past the limit of %d module calls"
	TooManyBlocks  Code = "the module is past the limit on the work for rewrites: run migrate for this one"
	TooMuchWork    Code = "the run is past its limit of %d steps: run migrate again for the rest"
	TooManyObjects Code = "the state is past the limit of %d objects for one block"
	TooManyEdits   Code = "it is past the limit of %d rewritten expressions"
	FileTooLarge   Code = "%s would be past the limit of %d MiB for a rewritten file"
)
