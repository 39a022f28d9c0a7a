// Each provider's routes for listing models and checking a key. A model's `extra` fields are merged into its entry.

const INVALID_KEY_RESPONSE = [401, { error: { message: 'Invalid API Key', type: 'authentication_error' } }];
const PAGE_SIZE = 2;

const createPublicHandler = (createBody) => (request) => [200, createBody(request)];
const createAuthenticatedHandler =
  (createBody, unauthorizedResponse = INVALID_KEY_RESPONSE) =>
  (request) =>
    request.authorised ? [200, createBody(request)] : unauthorizedResponse;

const toModelEntries = (models, describe) => models.map((model) => ({ ...describe(model), ...model.extra }));

const createListBuilder =
  (describe) =>
  ({ models }) => ({
    object: 'list',
    data: toModelEntries(models, (model) => ({ id: model.id, object: 'model', ...describe(model) }))
  });

const ROUTES = {
  compatible: {
    '/v1/models': createAuthenticatedHandler(
      createListBuilder((model) => ({ context_length: model.contextLength }))
    )
  },
  openai: {
    '/v1/models': createAuthenticatedHandler(createListBuilder(() => ({ created: 1, owned_by: 'system' })))
  },
  llamacpp: {
    '/v1/models': createPublicHandler(
      createListBuilder((model) => ({ owned_by: 'llamacpp', meta: { n_ctx: model.contextLength } }))
    ),
    '/props': createAuthenticatedHandler(({ props }) => ({
      modalities: { vision: false, audio: false },
      ...props
    }))
  },
  openrouter: {
    '/api/v1/models': createPublicHandler(
      createListBuilder((model) => ({
        context_length: model.contextLength,
        architecture: { input_modalities: ['text'], output_modalities: ['text'] }
      }))
    ),
    '/api/v1/key': createAuthenticatedHandler(() => ({ data: { usage: 0 } }))
  },
  anthropic: {
    '/v1/models': createAuthenticatedHandler(({ models, url }) => {
      const startIndex = models.findIndex(({ id }) => id === url.searchParams.get('after_id')) + 1;
      const data = toModelEntries(
        models.slice(startIndex, startIndex + PAGE_SIZE),
        ({ id, contextLength }) => ({
          type: 'model',
          id,
          display_name: id,
          max_input_tokens: contextLength,
          max_tokens: 64_000
        })
      );
      return { data, has_more: startIndex + PAGE_SIZE < models.length, last_id: data.at(-1)?.id };
    })
  },
  gemini: {
    '/v1beta/models': createAuthenticatedHandler(
      ({ models, url }) => {
        const startIndex = Number(url.searchParams.get('pageToken'));
        return {
          models: toModelEntries(
            models.slice(startIndex, startIndex + PAGE_SIZE),
            ({ id, contextLength }) => ({
              name: `models/${id}`,
              displayName: id,
              inputTokenLimit: contextLength,
              outputTokenLimit: 8192,
              supportedGenerationMethods: ['generateContent']
            })
          ),
          nextPageToken: startIndex + PAGE_SIZE < models.length ? String(startIndex + PAGE_SIZE) : undefined
        };
      },
      [400, { error: { code: 400, message: 'API key not valid. Please pass a valid API key.' } }]
    )
  },
  lmstudio: {
    '/v1/models': createAuthenticatedHandler(createListBuilder(() => ({ owned_by: 'organization_owner' }))),
    '/api/v1/models': createAuthenticatedHandler(({ models }) => ({
      models: toModelEntries(models, ({ id, contextLength }) => ({
        type: 'llm',
        key: id,
        display_name: id,
        max_context_length: contextLength,
        loaded_instances: [],
        capabilities: { vision: false }
      }))
    }))
  },
  ollama: {
    '/v1/models': createAuthenticatedHandler(createListBuilder(() => ({ owned_by: 'library' }))),
    '/api/version': createPublicHandler(({ version = '0.13.0' }) => ({ version })),
    '/api/tags': createAuthenticatedHandler(({ models }) => ({
      models: models.map(({ id }) => ({ name: id, model: id }))
    })),
    '/api/show': createAuthenticatedHandler(({ models, body }) => {
      const { contextLength, extra } = models.find(({ id }) => id === body.model);
      return {
        model_info: { 'general.architecture': 'llama', 'llama.context_length': contextLength },
        capabilities: ['completion', 'tools'],
        ...extra
      };
    })
  }
};

/** The status and body for a request that is not a chat. */
export const getListingResponse = (kind, request) =>
  ROUTES[kind][request.url.pathname]?.(request) ?? [404, { error: { message: 'File Not Found' } }];
