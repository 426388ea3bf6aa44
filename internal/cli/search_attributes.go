package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.uber.org/zap"

	"github.com/allot/allot/internal/attributes"
	"github.com/allot/allot/internal/logging"
)

func (a *app) searchAttributesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "search-attributes",
		Short: "Register Allot's search attributes in the Temporal namespace",
		Long: `Register the search attributes that 'allot serve' and 'allot worker' set with --search-attributes.
It is safe to run again. Temporal is found as they find it. On Temporal Cloud, run this instead:

  ` + attributes.CloudCommand("NAMESPACE"),
		Example: `  TEMPORAL_ADDRESS=temporal:7233 allot search-attributes`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := envconfig.LoadDefaultClientOptions()
			if err != nil {
				return fmt.Errorf("the TEMPORAL_ settings: %w", err)
			}
			options.Namespace, options.Logger = cmp.Or(options.Namespace, client.DefaultNamespace), logging.Temporal(zap.NewNop())
			temporal, err := client.DialContext(cmd.Context(), options)
			if err != nil {
				return oneLine(fmt.Errorf("connect to Temporal at %s: %w", cmp.Or(options.HostPort, client.DefaultHostPort), err))
			}
			defer temporal.Close()
			added, err := attributes.Register(cmd.Context(), temporal, options.Namespace)
			if err != nil {
				return oneLine(err)
			}
			if len(added) > 0 {
				a.say("Added %s.", strings.Join(added, ", "))
			}
			a.say("The namespace %s has Allot's search attributes. ALLOT_SEARCH_ATTRIBUTES=true makes workers set them.", options.Namespace)
			return nil
		},
	}
}
