// Package attributes registers Allot's search attributes in a Temporal namespace, and checks that they are there.
package attributes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/allot/allot/protocol"
)

// ErrMissing is what Check returns for a namespace that lacks one. Temporal would fail every task that set it.
var ErrMissing = errors.New("search attributes are turned on, but the namespace lacks them: run 'allot search-attributes'")

// Check uses the attributes in a query, since listing them takes the operator service, which a worker may be denied.
func Check(ctx context.Context, temporal client.Client) error {
	_, err := temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{
		Query: strings.Join(protocol.SearchAttributes, ` = "-" AND `) + ` = "-"`,
	})
	if _, refused := errors.AsType[*serviceerror.InvalidArgument](err); refused {
		return fmt.Errorf("%w (%w)", ErrMissing, err)
	}
	return err
}

// Register adds those that the namespace lacks, and returns their names once they can be used.
func Register(ctx context.Context, temporal client.Client, namespace string) (added []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	added, err = add(ctx, temporal.OperatorService(), namespace)
	_, denied := errors.AsType[*serviceerror.PermissionDenied](err)
	_, absent := errors.AsType[*serviceerror.Unimplemented](err)
	switch {
	case (denied || absent) && Check(ctx, temporal) == nil:
		return nil, nil
	case denied || absent:
		return nil, fmt.Errorf("this Temporal does not let Allot add search attributes (%w). On Temporal Cloud, run: %s", err, CloudCommand(namespace))
	case err != nil:
		return nil, fmt.Errorf("add search attributes to the namespace %q: %w", namespace, err)
	}
	// Temporal's caches take some seconds to learn of them.
	for {
		if err := Check(ctx, temporal); !errors.Is(err, ErrMissing) {
			return added, err
		}
		time.Sleep(250 * time.Millisecond)
	}
}

func add(ctx context.Context, operator operatorservice.OperatorServiceClient, namespace string) (added []string, err error) {
	known, err := operator.ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	missing := map[string]enumspb.IndexedValueType{}
	for _, name := range protocol.SearchAttributes {
		if kind, ok := known.GetCustomAttributes()[name]; !ok {
			missing[name], added = enumspb.INDEXED_VALUE_TYPE_KEYWORD, append(added, name)
		} else if kind != enumspb.INDEXED_VALUE_TYPE_KEYWORD {
			return nil, fmt.Errorf("%s has the type %s, and must be a Keyword", name, kind)
		}
	}
	if len(missing) > 0 {
		_, err = operator.AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: namespace, SearchAttributes: missing})
	}
	return added, err
}

// CloudCommand returns the command that adds them to a namespace of Temporal Cloud.
func CloudCommand(namespace string) string {
	command := "tcld namespace search-attributes add --namespace " + namespace
	for _, name := range protocol.SearchAttributes {
		command += " --sa " + name + "=Keyword"
	}
	return command
}
