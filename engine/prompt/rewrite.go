package prompt

import (
	"errors"
	"slices"
	"text/template/parse"
)

// rewriter checks a template, and adds the calls that charge a budget. text/template
// cannot be interrupted and has no limits of its own, but a function that fails ends it.
//
// Only range repeats anything. So the steps of a range's body are counted here, as if every branch
// were taken, and are charged for all its iterations before the first one runs.
type rewriter struct {
	// longestNumber is the length of the longest number in the data.
	longestNumber int

	steps          int // of the part that is being rewritten, without the bodies of its ranges
	variables      int // declared so far
	depth, deepest int // of ranges and parentheses
	err            error
}

// comparing lists the built-in functions whose time grows with the length of their arguments.
var comparing = []string{"eq", "ne", "lt", "le", "gt", "ge", "index"}

func (r *rewriter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		r.steps++
		switch node := node.(type) {
		case *parse.ActionNode:
			if r.pipe(node.Pipe); len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, r.call("text"))
			}
		case *parse.IfNode:
			r.branch(&node.BranchNode)
		case *parse.WithNode:
			r.branch(&node.BranchNode)
		case *parse.RangeNode:
			r.loop(node)
		case *parse.BreakNode, *parse.ContinueNode:
			r.steps += 8 // text/template does these by panicking
		case *parse.TemplateNode:
			r.err = errors.New("a prompt cannot call another template")
		}
	}
}

func (r *rewriter) branch(node *parse.BranchNode) {
	r.pipe(node.Pipe)
	r.list(node.List)
	r.list(node.ElseList)
}

func (r *rewriter) loop(node *parse.RangeNode) {
	if node.Pipe.Cmds[0].Args[0].Type() == parse.NodeNumber {
		r.err = errors.New("range takes a key of the item, such as .fields.tags, and not a number")
	}
	r.pipe(node.Pipe)
	r.nested(func() {
		r.list(node.ElseList)
		outside := r.steps
		r.steps = 1
		r.list(node.List)
		// If the value cannot be ranged over, the error quotes this node, as the last to be evaluated.
		body := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(r.steps), Pos: node.Pipe.Pos, Text: node.Pipe.String()}
		r.steps = outside
		node.Pipe.Cmds = append(node.Pipe.Cmds, r.call(chargeRange, body))
	})
}

func (r *rewriter) nested(rewrite func()) {
	r.depth++
	r.deepest = max(r.deepest, r.depth)
	rewrite()
	r.depth--
}

func (r *rewriter) pipe(pipe *parse.PipeNode) {
	for _, variable := range pipe.Decl {
		r.variables++
		r.operand(variable)
	}
	var commands []*parse.CommandNode
	for i, command := range pipe.Cmds {
		function, _ := command.Args[0].(*parse.IdentifierNode)
		compares := function != nil && slices.Contains(comparing, function.Ident)
		if compares && i > 0 { // the value so far is its last argument
			commands = append(commands, r.call(chargeLength))
		}
		for j, arg := range command.Args {
			if fromData := r.operand(arg); fromData && compares {
				value := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{arg}}
				command.Args[j] = &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{value, r.call(chargeLength)}}
			}
		}
		commands = append(commands, command)
	}
	pipe.Cmds = commands
}

// operand counts the steps of evaluating a node, and reports whether its value is known only then.
func (r *rewriter) operand(node parse.Node) (fromData bool) {
	r.steps++
	switch node := node.(type) {
	case *parse.DotNode:
	case *parse.FieldNode:
		r.names(node.Ident)
	case *parse.VariableNode:
		r.steps += r.variables * (1 + len(node.Ident[0])/64) / 16 // it is searched for among them all
		r.names(node.Ident[1:])
	case *parse.ChainNode:
		r.operand(node.Node)
		r.names(node.Field)
	case *parse.PipeNode:
		r.nested(func() { r.pipe(node) })
	case *parse.StringNode:
		r.steps += len(node.Text) / bytesPerStep
		return false
	case *parse.NumberNode:
		r.steps += len(node.Text) / digitsPerStep
		return false
	default:
		return false
	}
	return true
}

func (r *rewriter) names(names []string) {
	for _, name := range names {
		r.steps += 1 + len(name)/bytesPerStep
		if name == "Int64" || name == "Float64" { // these methods of json.Number read every digit
			r.steps += 2 + r.longestNumber/digitsPerStep
		}
	}
}

func (r *rewriter) call(function string, args ...parse.Node) *parse.CommandNode {
	r.steps += 2
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)}
}
