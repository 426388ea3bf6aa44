package e2e

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/allot/allot/e2e/harness"
	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/embedded/pgtest"
	"github.com/allot/allot/internal/logging"
	"github.com/allot/allot/protocol"
	"github.com/allot/allot/starter"
	"github.com/allot/allot/worker"
)

const (
	codecAuth = "Bearer a-token-for-the-codec"
	// private is in every text that Temporal must not store in clear.
	private = "confidential"
)

// aesCodec encrypts payloads with AES-GCM.
type aesCodec struct{ cipher.AEAD }

func newAESCodec(t *testing.T) aesCodec {
	block, err := aes.NewCipher([]byte("sixteen byte key"))
	require.NoError(t, err)
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	require.NoError(t, err)
	return aesCodec{gcm}
}

func (c aesCodec) Encode(payloads []*commonpb.Payload) (sealed []*commonpb.Payload, _ error) {
	for _, payload := range payloads {
		plain, err := proto.Marshal(payload)
		if err != nil {
			return nil, err
		}
		sealed = append(sealed, &commonpb.Payload{Metadata: map[string][]byte{"encoding": []byte("binary/encrypted")}, Data: c.Seal(nil, nil, plain, nil)})
	}
	return sealed, nil
}

func (c aesCodec) Decode(payloads []*commonpb.Payload) (opened []*commonpb.Payload, _ error) {
	for _, payload := range payloads {
		if string(payload.GetMetadata()["encoding"]) == "binary/encrypted" {
			plain, err := c.Open(nil, nil, payload.GetData(), nil)
			if err != nil {
				return nil, err
			}
			payload = new(commonpb.Payload)
			if err := proto.Unmarshal(plain, payload); err != nil {
				return nil, err
			}
		}
		opened = append(opened, payload)
	}
	return opened, nil
}

// codecServer serves an aesCodec for the namespace default, and can be made slow or broken.
type codecServer struct {
	*httptest.Server
	slow atomic.Bool
	// broken is the path that fails, and failures counts the calls to it that had more than a worker's probe.
	broken   atomic.Value
	failures atomic.Int64
}

func startCodecServer(t *testing.T) *codecServer {
	s, handler := new(codecServer), converter.NewPayloadCodecHTTPHandler(newAESCodec(t))
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != codecAuth || r.Header.Get("X-Namespace") != "default":
			http.Error(w, "who\nare you?", http.StatusUnauthorized)
		case s.broken.Load() == r.URL.Path:
			if r.ContentLength > 200 {
				s.failures.Add(1)
			}
			panic(http.ErrAbortHandler)
		case s.slow.Load():
			time.Sleep(2 * time.Second)
			fallthrough
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// encrypting returns the doors with a client that has the codec in its data converter, as a user's program would.
func (d doors) encrypting(a *harness.Allot) doors {
	data := converter.NewCodecDataConverter(converter.GetDefaultDataConverter(), newAESCodec(d.t))
	options := temporal.Options{HostPort: a.TemporalAddress, Logger: logging.Temporal(zap.NewNop())}
	c, err := temporal.NewLazyClient(protocol.WithDataConverter(protocol.AnyID(options), data))
	require.NoError(d.t, err)
	d.t.Cleanup(c.Close)
	d.temporal, d.starter = c, starter.New(c, d.workspace)
	return d
}

// workInPrivate sends private text down every path, and then looks for it in all that Temporal stores.
func (d doors) workInPrivate() {
	t := d.t
	ticket := d.request("t1")
	ticket.Title = engine.Set(private + " title")
	ref := d.must(d.http.Create(d.ctx, ticket)).Ref()
	d.running(ref)
	d.signal(ref, protocol.Override, `{"assignee": "ben", "actor": "lead", "note": "`+private+`"}`)
	d.await(ref, func(item engine.Item) bool { return item.Assignee == "ben" })
	var item engine.Item
	answer, err := d.temporal.QueryWorkflow(d.ctx, d.id(ref), "", protocol.State)
	require.NoError(t, err)
	require.NoError(t, answer.Get(&item))
	require.Equal(t, private+" title", item.Title)
	_, err = d.starter.Override(d.ctx, ref, private, "lead", "")
	require.ErrorContains(t, err, private)
	require.NotEmpty(t, engine.CodeOf(err))
	_, err = d.starter.Open(d.ctx, protocol.Start{Ticket: engine.Ticket{ID: "t0", Type: engine.Set(private)}})
	require.NotEmpty(t, engine.CodeOf(err))
	d.resolve("t1")
	d.ended(ref)
	require.Equal(t, private+" title", d.must(d.starter.State(d.ctx, ref)).Title)

	d.fallBackToWorkflow(func(_ workflow.Context, job protocol.Job) (string, error) { return job.Ticket.Title + " draft", nil })
	script := d.stage("e1", "script")
	script.Ticket.Title, script.Input = engine.Set(private), quoted(strings.Repeat("<"+private+">", 1000))
	require.NoError(t, d.runStage(script).Get(d.ctx, &item))
	require.Equal(t, private+" draft", textOf(t, item.Output))
	require.Equal(t, textOf(t, script.Input), textOf(t, item.Input))

	d.lookInHistories(protocol.ReaderID(d.workspace), d.id(script.Ref()))
}

// lookInHistories checks every workflow's history, once Temporal lists the given ones.
func (d doors) lookInHistories(ids ...string) {
	var page *workflowservice.ListWorkflowExecutionsResponse
	d.eventually(func(c *assert.CollectT) {
		var err error
		page, err = d.temporal.ListWorkflow(d.ctx, &workflowservice.ListWorkflowExecutionsRequest{})
		require.NoError(c, err)
		for _, id := range append(ids, "/call/") {
			require.Contains(c, page.String(), id)
		}
	})
	for _, run := range page.GetExecutions() {
		for _, event := range historyOf(d.t, d.temporal, run.GetExecution().GetWorkflowId(), run.GetExecution().GetRunId()) {
			stored, err := proto.Marshal(event)
			require.NoError(d.t, err)
			assert.NotContains(d.t, string(stored), private, event.GetEventType())
			// Text could also hide as base64 in a payload that was left in clear, as only search attributes may be.
			if event.GetEventType() != enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES {
				assert.NotContains(d.t, string(stored), converter.MetadataEncodingJSON, event.GetEventType())
			}
		}
	}
}

func TestACodecServerKeepsPayloadsPrivateAndItsOutageLosesNothing(t *testing.T) {
	t.Parallel()
	codec := startCodecServer(t)
	a := harness.Dev(t, harness.Options{Args: []string{"--search-attributes"}, Env: []string{"TEMPORAL_CODEC_ENDPOINT=" + codec.URL, "TEMPORAL_CODEC_AUTH=" + codecAuth}})
	d := doorsOf(t, a).encrypting(a)
	d.workInPrivate()
	d.lists(`AllotHolder = "drafter"`, d.stage("e1", "script").Ref())
	assert.Contains(t, temporalSays(t, a, "workflow", "metadata", "-w", d.id(engine.Ref{Ticket: "t1"}), "--codec-endpoint", codec.URL, "--codec-auth", codecAuth), private)

	ref := d.begin(d.stage("e2", "edit"))
	run := d.latestRunID(d.id(ref))
	for path, assignee := range map[string]engine.Name{"/decode": "ben", "/encode": "lead"} {
		codec.failures.Store(0)
		codec.broken.Store(path)
		d.signal(ref, protocol.Override, `{"assignee": "`+string(assignee)+`", "actor": "lead"}`)
		d.eventually(func(c *assert.CollectT) { require.Positive(c, codec.failures.Load()) })
		awaitReadiness(t, a, "degraded", "up", "down")
		codec.broken.Store("")
		require.Equal(t, assignee, d.must(d.starter.State(d.ctx, ref)).Assignee)
	}
	codec.slow.Store(true)
	d.signal(ref, protocol.StatusChanged, `{"status": "completed", "output": "cut"}`)
	require.Equal(t, run, d.awaitRun(d.id(ref), enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED).GetExecution().GetRunId())
	require.Equal(t, "cut", textOf(t, d.result(ref).Output))
	assert.Empty(t, d.events(engine.EventRefused))
	assert.NotContains(t, a.Log(), codecAuth)
}

func TestAnEmbeddedWorkerUsesTheDataConverterOfItsClient(t *testing.T) {
	t.Parallel()
	a := harness.Run(t, "serve", harness.Options{DatabaseURL: pgtest.URL(t), Args: []string{"--no-worker"}})
	harness.OutsideTemporal(t, a.TemporalAddress)
	d := doorsOf(t, a).encrypting(a)
	d.eventually(func(c *assert.CollectT) {
		_, err := worker.Open(d.ctx, d.temporal, worker.Config{DatabaseURL: a.DatabaseURL, SearchAttributes: true})
		require.ErrorContains(c, err, "allot search-attributes")
	})
	w, err := worker.Open(d.ctx, d.temporal, worker.Config{DatabaseURL: a.DatabaseURL})
	require.NoError(t, err)
	defer w.Close()
	ctx, stop := context.WithCancel(d.ctx)
	stopped := make(chan error)
	go func() { stopped <- w.Run(ctx) }()
	defer func() { stop(); assert.NoError(t, <-stopped) }()
	d.workInPrivate()
}

func TestAWrongCodecSettingGetsOneLineWithTheCause(t *testing.T) {
	t.Parallel()
	codec := startCodecServer(t)
	for cause, env := range map[string][]string{
		"must be the address of a codec server": {"TEMPORAL_CODEC_ENDPOINT=codec:8081"},
		"TEMPORAL_CODEC_ENDPOINT must be":       {"TEMPORAL_CODEC_AUTH=" + codecAuth},
		"cannot encode: Unauthorized":           {"TEMPORAL_CODEC_ENDPOINT=" + codec.URL, "TEMPORAL_CODEC_AUTH=wrong"},
		"connection refused":                    {"TEMPORAL_CODEC_ENDPOINT=http://" + freeAddress(t)},
	} {
		outcome := harness.Command(t, env, "dev", "--listen", "127.0.0.1:0", "--temporal-listen", "127.0.0.1:0")
		assert.NotZero(t, outcome.Code)
		assert.Contains(t, outcome.Stderr, cause)
		assert.Equal(t, 1, strings.Count(outcome.Stderr, "\n"), outcome.Stderr)
	}

	where := harness.Options{DatabaseURL: pgtest.URL(t), TemporalAddress: freeAddress(t), Env: []string{"TEMPORAL_CODEC_ENDPOINT=" + codec.URL}}
	harness.OutsideTemporal(t, where.TemporalAddress)
	a := harness.Run(t, "serve", where)
	require.Eventually(t, func() bool { return strings.Contains(a.Log(), "cannot encode: Unauthorized") }, harness.Patience, harness.Poll)
	awaitReadiness(t, a, "degraded", "up", "down")
}

func TestAWorkerWithoutTheCodecSaysWhatItLacks(t *testing.T) {
	d := openDoors(t).encrypting(harness.Shared(t))
	_, err := d.starter.Open(d.ctx, protocol.Start{Ticket: d.request("t1")})
	require.ErrorContains(t, err, "need TEMPORAL_CODEC_ENDPOINT")
}
