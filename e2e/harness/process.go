package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// Process is a program that can be killed and started again. On Linux it dies with us.
type Process struct {
	// Path, Args and Env are read at each start.
	Path      string
	Args, Env []string
	// Account, if set, is who runs it. Only root can choose.
	Account *syscall.Credential

	mu   sync.Mutex
	log  bytes.Buffer
	cmd  *exec.Cmd
	done chan struct{}
}

// Launch starts the program, and does not wait for it to be ready.
func (p *Process) Launch() error {
	cmd := exec.Command(p.Path, p.Args...)
	cmd.Env = Environment(p.Env...)
	cmd.Stdout = logWriter{p}
	cmd.Stderr = cmd.Stdout
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.Account}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Stop reads the outcome.
		close(done)
	}()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cmd, p.done = cmd, done
	return nil
}

func (p *Process) current() (*exec.Cmd, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cmd, p.done
}

// PID is the id of the latest run.
func (p *Process) PID() int {
	cmd, _ := p.current()
	return cmd.Process.Pid
}

// Done is closed when the latest run has ended.
func (p *Process) Done() <-chan struct{} {
	_, done := p.current()
	return done
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) {
	cmd, _ := p.current()
	_ = cmd.Process.Signal(signal)
}

// Kill sends SIGKILL and waits for the end.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.Done()
}

// Stop sends SIGTERM, and reports whether the process then ended well.
func (p *Process) Stop() error {
	p.Signal(syscall.SIGTERM)
	p.Signal(syscall.SIGCONT)
	cmd, done := p.current()
	select {
	case <-done:
	case <-time.After(2 * time.Minute):
		p.Kill()
		return errors.New("it did not end on SIGTERM")
	}
	if !cmd.ProcessState.Success() {
		return fmt.Errorf("it ended with %s", cmd.ProcessState)
	}
	return nil
}

// Await polls until ready returns nil. It fails, with the log, if the process ends first.
func (p *Process) Await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.Done():
			return fmt.Errorf("%s %v ended:\n%s", p.Path, p.Args, p.Log())
		case <-ctx.Done():
			return fmt.Errorf("%s %v is not ready: %w\n%s", p.Path, p.Args, err, p.Log())
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// Log is the standard output and error of every run so far.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

type logWriter struct{ p *Process }

func (w logWriter) Write(text []byte) (int, error) {
	w.p.mu.Lock()
	defer w.p.mu.Unlock()
	return w.p.log.Write(text)
}
